"""docs/matrix.md is about the cases as they stand."""

from labkit.folders import ROOT
from labkit.markdown import generated
from maint.matrix import cell as cells
from maint.matrix.cell import CellOutcome, recorded_outcomes, update_record
from maint.matrix.table import render_table


def test_no_cell_is_out_of_date_or_unexplained():
    outcomes = recorded_outcomes("sm_90")
    stale = {cell.case.number for cell, outcome in outcomes.items() if not outcome}
    assert not stale, "these cases have changed; run `make matrix ARCH=sm_90`"
    assert [cell.key for cell, outcome in outcomes.items() if outcome.problem] == []


def test_the_page_shows_the_record():
    page = (ROOT / "docs" / "matrix.md").read_text()
    assert generated(page, "matrix") == render_table(recorded_outcomes("sm_90"))


def test_a_build_without_a_gpu_keeps_an_earlier_run_but_a_problem_replaces_it(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(cells, "MATRIX", tmp_path)
    monkeypatch.setattr(cells, "RECORD", tmp_path / "matrix.json")
    cell = cells.all_cells("sm_90")[0]
    ran, failed = CellOutcome(gpu="a card", driver="13.0"), CellOutcome(problem="it broke")
    for tried, kept in [(ran, ran), (CellOutcome(), ran), (failed, failed)]:
        cell.store(tried)
        assert update_record("sm_90")[cell] == kept
