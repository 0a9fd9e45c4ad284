from django.dispatch import Signal

# Someone has created, extended or reindexed `dataset`. It is sent in their transaction, with the dataset locked,
# so that what a receiver stores for the next build commits with the request, and an `InputError` refuses it.
index_requested = Signal()
