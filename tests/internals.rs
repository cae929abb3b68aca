//! Runs the tests that stand beside the code in `src/`, because they need its private items.

macro_rules! tests {
    ($($(#[$attribute:meta])* $name:ident,)*) => {
        $(
            #[test]
            $(#[$attribute])*
            fn $name() {
                sower::self_test::$name();
            }
        )*
    };
}

tests! {
    an_ending_is_exact,
    an_opening_is_estimated,
    a_cycle_is_never_exact,
    the_machine_agrees_on_the_catalogue_under_each_choice,
    the_machine_agrees_on_generated_rulesets,
    the_machine_agrees_on_many_games_at_once_under_any_limit_on_laps,
    the_machine_agrees_on_many_games_at_once_with_any_menu,
    the_machine_agrees_on_when_no_more_captures_can_be_made,
    the_machine_agrees_on_guards_that_play_a_relay_to_its_end,
    the_machine_agrees_on_handfuls,
    the_machine_agrees_on_where_an_endless_move_stops,
    the_work_of_a_move_does_not_depend_on_what_the_graph_had_before,
    seeds_of_each_kind_are_conserved_and_each_position_can_be_saved,
    kalah_is_proved_to_end_unless_a_flag_could_keep_the_players_passing,
    the_machine_agrees_on_patched_rules,
    the_machine_agrees_on_boards_of_every_width,
    stores_only_count_unless_a_rule_reads_or_draws_on_them,
    a_history_counts_repeats_as_it_grows_and_forgets_what_is_taken_back,
    a_capture_at_the_turns_start_is_part_of_a_positions_key,
    valid_rulesets_reach_every_rule_and_keyword_of_the_grammar,
    the_grammar_accepts_each_example_of_the_word_list,
    each_block_has_the_same_statements_in_the_grammar_and_the_word_list,
    the_word_list_has_every_keyword_of_the_grammar_and_no_other,
    a_tree_prints_back_with_its_comments_and_evidence,
    the_statements_in_force_print_as_a_ruleset_with_the_same_rules,
    #[ignore = "a slow sweep, which .ci/run makes"]
    renaming_changes_nothing_but_the_names,
    an_interrupted_study_says_so_and_gives_no_share_of_no_games,
    classes_each_part_of_a_text,
    ranges_are_in_one_order,
    two_ratings_are_as_worked_on_paper,
    three_ratings_are_as_worked_on_paper,
    no_proof_of_the_audit_is_contradicted_by_exhaustive_search,
    #[ignore = "needs an earlier build; see docs/testing.md"]
    an_earlier_build_plays_alike_and_refuses_alike,
}
