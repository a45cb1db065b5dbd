"""All that is known of the older versions of a census's database, and how each becomes the present version.

Version 1 had no table `rule`, and other apgcodes under hexagonal rules, packed spheres and dying states. It also left
soups with guns and puffers as unsettled. Version 2 has the tables of version 3, but its Larger than Life rules play
birth on 0 literally without saying so. It also left a few soups with guns and puffers as unsettled.
"""

from dataclasses import replace
from functools import partial

from lifeplus.base.errors import FormatError, Message, note, quoted
from lifeplus.base.quantities import counted
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.formats import old_apgcodes
from lifeplus.formats.apgcode import period_of, values_of
from lifeplus.jobs.database import Database
from lifeplus.jobs.workers import Batch, Workers
from lifeplus.search import tables
from lifeplus.search.playing import play_soups
from lifeplus.search.tally import MOST_SAMPLES, UNSETTLED, Counts, Tally
from lifeplus.world import Rule
from lifeplus.world.rules.larger_than_life import played_literally


def upgrade_schema(database: Database) -> None:
    """Call it within a transaction, so that a file which is then refused stays as it was."""
    for version in range(database.stored_version(), tables.SCHEMA.version):
        _STEPS[version](database)
        database.execute(f"PRAGMA user_version = {version + 1}")


def _from_version_1(database: Database) -> None:
    database.execute("ALTER TABLE search ADD COLUMN emitters_from INTEGER NOT NULL DEFAULT 0")
    database.execute("CREATE TABLE rule (definition TEXT NOT NULL)")
    world, old = tables.read_spec(database).world, tables.read_tally(database)
    if old.endings.totals[UNSETTLED] and not world.space.edge:
        database.execute("UPDATE search SET emitters_from = soups")
    objects = Counts()  # An object that had several codes gets one count.
    try:
        for code, total in old.objects.totals.items():
            objects.add(_present_code(code, world.rule.uncoloured), total, old.objects.samples.get(code, ()))
    except FormatError as error:
        raise database.damaged(error) from None
    _replace_counts(database, objects, old.endings)


def _from_version_2(database: Database) -> None:
    spec = tables.read_spec(database)
    literal = replace(spec, world=replace(spec.world, rule=played_literally(spec.world.rule)))
    database.execute("UPDATE search SET first_soup = ?", literal.soup_id(0))
    if 0 < tables.read_tally(database).endings.totals[UNSETTLED] <= MOST_SAMPLES and not spec.world.space.edge:
        database.execute("UPDATE search SET emitters_from = soups")  # so `recount_unsettled` plays them again


_STEPS = {1: _from_version_1, 2: _from_version_2}


def _present_code(old: str, rule: Rule) -> str:
    if not old_apgcodes.may_have_changed(old, rule):
        return old
    if code := old_apgcodes.present_code(values_of(old), period_of(old), rule):
        return code
    raise FormatError("{} is no object under {}", quoted(old), rule)


def _replace_counts(database: Database, objects: Counts, endings: Counts) -> None:
    database.execute("DELETE FROM counts")
    database.execute("DELETE FROM samples")
    tables.add_tally(database, Tally(0, objects, endings))


def recount_unsettled(database: Database, spec: SoupSpec, workers: Workers) -> None:
    """Look for guns and puffers in the soups that an older version left as unsettled, if the samples name them all."""
    if not (head := tables.read_head(database)).emitters_from:
        return
    with database.transaction():
        tally = tables.read_tally(database)
    numbers, task = tally.endings.samples.pop(UNSETTLED, []), partial(play_soups, spec, tally.least_lifespan)
    if len(numbers) < tally.endings.totals.pop(UNSETTLED, 0):
        note(*caveats(head.emitters_from))
        return
    for wait in [workers.submit(Batch(task, range(number, number + 1))) for number in numbers]:
        recounted = wait().found
        tally.objects.merge(recounted.objects)
        tally.endings.merge(recounted.endings)
    with database.transaction():
        if tables.read_head(database) != head:
            raise database.in_use()
        _replace_counts(database, tally.objects, tally.endings)
        database.execute("UPDATE search SET emitters_from = 0")
    note(
        "Recounted {} of an earlier release, to include guns and puffers.",
        counted(len(numbers), "unsettled soup"),
    )


def caveats(emitters_from: int) -> list[str]:
    """Return what a reader must be told about a census whose first soups could not be counted again."""
    sentences = Message(
        "Guns and puffers are counted only from soup {:,} on. An earlier release counted the soups before that, "
        "and left those with guns or puffers as unsettled.",
        emitters_from,
    )
    return [sentences] if emitters_from else []
