from django.dispatch import Signal

# Someone has created, extended or reindexed `dataset`. It is sent in their transaction, with the dataset locked,
# so that what a receiver stores for the next build commits with the request, and an `InputError` refuses it.
index_requested = Signal()

# `dataset` has just been made public. It is sent in the same way, so that no visitor comes before its receivers.
published = Signal()
