"""A worker's part in indexing: run the steps, describe the result, and publish it."""

from collections import Counter

import msgspec
from django.conf import settings

from ingest.errors import InputError
from ingest.jobs.attempt import Attempt
from ingest.models import Dataset
from studies import engine
from studies.building.inputs import Inputs, gather_inputs
from studies.building.steps import Output, Step, Workspace
from studies.crawl import steps as crawl
from studies.graph import steps as graph
from studies.languages import steps as languages
from studies.manifest import FORMAT_VERSION, Manifest, Need, Provenance
from studies.models import Build, BuildCounter
from studies.scripts import steps as scripts

_ARCHIVE_STEPS = [*crawl.STEPS, *languages.STEPS, *graph.STEPS, *scripts.STEPS]
_ARCHIVE_FACTS = crawl.FACTS | languages.FACTS | graph.FACTS


def build_index(attempt: Attempt[Build]) -> None:
    inputs = gather_inputs(attempt.job.dataset_id)
    dataset = inputs.dataset
    attempt.commit(revision=dataset.revision, shard_count=len(inputs.finished), provisional=inputs.provisional)
    imported = dataset.kind == Dataset.Kind.PAIRS
    if not (imported or inputs.finished):
        raise InputError(f"{dataset} has no finished files to index.")
    steps = languages.IMPORT_STEPS if imported else _ARCHIVE_STEPS

    with engine.connect(settings.ATLAS_MEMORY_MB, attempt.scratch / "spill") as connection:
        attempt.on_lost = connection.interrupt
        workspace = Workspace(connection, inputs, attempt.scratch, attempt.report)
        _run_steps(steps, workspace, inputs)
        queries = languages.IMPORT_FACTS if imported else _ARCHIVE_FACTS
        facts = {name: int(connection.execute(query).fetchall()[0][0] or 0) for name, query in queries.items()}

    manifest = Manifest(
        format=FORMAT_VERSION,
        provenance=_provenance(inputs),
        answers=_answers(dataset, facts),
        files=[step.name for step in steps if step.output == Output.INDEX],
        facts=facts,
        skipped=dict(sum((Counter(shard.skipped) for shard in inputs.finished), Counter())),
    )
    folder = attempt.store(workspace.index_folder, f"{dataset.folder}/builds")
    with attempt.finishing(folder=folder, manifest=msgspec.to_builtins(manifest)):
        if not inputs.provisional:
            Build.objects.filter(pk=attempt.job.pk).update(number=_next_number(dataset))


def _run_steps(steps: list[Step], workspace: Workspace, inputs: Inputs) -> None:
    if per_batch := [step for step in steps if step.is_per_batch]:
        for first_shard, page_tables in inputs.batches():
            workspace.open_batch(first_shard, page_tables)
            for step in per_batch:
                workspace.run(step)
        workspace.close_batches(per_batch)
    for step in steps:
        if not step.is_per_batch:
            workspace.run(step)


def _next_number(dataset: Dataset) -> int:
    counter, _ = BuildCounter.objects.select_for_update().get_or_create(dataset_name=dataset.name)
    counter.last_number += 1
    counter.save()
    return counter.last_number


def _answers(dataset: Dataset, facts: dict[str, int]) -> list[Need]:
    if dataset.kind == Dataset.Kind.PAIRS:
        return [Need.LANGUAGES]
    if dataset.kind != Dataset.Kind.WAT:
        return list(Need)
    known = {Need.TEXT: facts["pages_with_language"], Need.LANGUAGES: facts["hosts_with_language"]}
    return [Need.PAGES, *(need for need, count in known.items() if count)]


def _provenance(inputs: Inputs) -> Provenance:
    dataset = inputs.dataset
    reads_text = dataset.kind not in (Dataset.Kind.WAT, Dataset.Kind.PAIRS)
    recorded = "Common Crawl's CLD2" if dataset.kind == Dataset.Kind.WAT else None
    return Provenance(
        kind=dataset.kind or Dataset.Kind.FULL,
        source=_source(inputs),
        crawl=dataset.crawl or None,
        seed=dataset.seed,
        files=len(inputs.finished),
        detector=dataset.get_detector_display() if reads_text else recorded,
        model_sha256=dataset.model_digest if reads_text and dataset.model_digest else None,
        directory=str(dataset.directory) if inputs.directory_files else None,
        suffix_list=", ".join(sorted({shard.suffix_list for shard in inputs.finished})) or None,
        platform_list=inputs.platforms.version,
        library_rules=inputs.rules.version,
        synthetic=dataset.synthetic,
    )


def _source(inputs: Inputs) -> str:
    dataset = inputs.dataset
    if dataset.synthetic:
        return "a synthetic crawl, not real data"
    if dataset.kind == Dataset.Kind.PAIRS:
        return dataset.pairs_source
    paths = [shard.source.split("/") for shard in inputs.finished]
    crawls = [path[1] if path[0] == "crawl-data" and len(path) > 2 else "" for path in paths]
    if not any(crawls):
        return "web archive files"
    named = ", ".join(["Common Crawl", *sorted(set(crawls) - {""})])
    return named if all(crawls) else f"{named} and other archive files"
