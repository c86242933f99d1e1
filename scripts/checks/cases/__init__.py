"""Checks that each directory in `cases/` gives the result in its `expected.md`."""

import traceback
from collections.abc import Callable

from checks.cases import espn, evaluation, layouts, league_feeds, schedules
from checks.cases.support import Case
from checks.context import CheckContext, quick

ASSERTIONS_BY_CASE: dict[str, Callable[[Case], None]] = {
    "data-nba-com": layouts.assert_data_nba_com_is_refused,
    "espn-box-lost-to-one-namesake": espn.assert_namesakes_have_their_lines,
    "espn-heave-counted": espn.assert_heaves_are_not_charged,
    "espn-missed-three-as-two": espn.assert_deep_misses_are_threes,
    "espn-name-with-full-stop": espn.assert_names_equal_box_score,
    "espn-other-json": espn.assert_json_wrappers_are_read,
    "espn-points-to-the-wrong-team": espn.assert_points_stay_with_their_team,
    "espn-real-basket-set-aside": espn.assert_official_score_restores_basket,
    "espn-row-without-text": espn.assert_row_without_text_is_tolerated,
    "espn-schedule-refused": schedules.assert_espn_schedule_is_read,
    "espn-steal-and-turnover-swapped": espn.assert_steals_and_turnovers_are_attributed,
    "espn-substitution-in-two-rows": espn.assert_split_substitution_is_joined,
    "espn-team-rebound-with-an-id": espn.assert_team_rebounds_have_no_player,
    "espn-type-contradicts-text": espn.assert_text_overrides_wrong_type,
    "half-game-box-as-csv": league_feeds.assert_half_game_box_score_is_refused,
    "hoopr-nba-pbp": layouts.assert_every_layout_is_read,
    "lines-as-held": evaluation.assert_unsigned_spreads_are_read,
    "lines-unknown-code-unnamed": evaluation.assert_other_team_codes_are_read,
    "no-final-period-end-row": league_feeds.assert_official_score_confirms_end,
    "old-whole-minutes-drop-periods": league_feeds.assert_coarse_minutes_change_no_stint,
    "pandas-json-layouts": layouts.assert_every_layout_is_read,
    "playbyplay-v1": layouts.assert_feed_without_ids_is_refused,
    "playoffs-only-store": league_feeds.assert_playoff_games_are_used_or_named,
    "ratings-as-exported": evaluation.assert_exported_ratings_are_read,
    "schedule-scores-unread": schedules.assert_scores_mark_games_as_played,
    "schedule-teams-unread": schedules.assert_teams_join_espn_box_score,
    "schedule-with-one-odd-id": schedules.assert_placeholder_id_loses_one_row,
    "search-limit-real-game": league_feeds.assert_search_solves_last_period,
    "two-ids-for-one-player": league_feeds.assert_two_ids_are_one_player,
    "v3-box-csv-names": league_feeds.assert_box_score_provides_names,
    "wnba-same-clock-rule": league_feeds.assert_wnba_same_clock_rule,
    "wrong-game-under-id": league_feeds.assert_other_game_is_rejected,
}


@quick
def check_every_case_gives_expected_result(context: CheckContext) -> None:
    case_root = context.data_directory / "cases"
    directory_names = {path.name for path in case_root.iterdir() if path.is_dir()}
    failures = {name: "no entry in ASSERTIONS_BY_CASE" for name in directory_names - ASSERTIONS_BY_CASE.keys()}
    for name, assert_result in ASSERTIONS_BY_CASE.items():
        try:
            assert name in directory_names, f"{case_root / name} does not exist"
            assert_result(Case(context, case_root / name))
        except Exception:
            failures[name] = traceback.format_exc()
    for name, reason in sorted(failures.items()):
        print(f"-- {name}: {reason}")
    assert not failures, f"{len(failures)} cases failed: {', '.join(sorted(failures))}"


CHECKS = [check_every_case_gives_expected_result]
