/* In no order of events is a wake-up lost, a hang invented or a hang missed. */
#include <criterion/criterion.h>

#include "tests/robust/interleave/scenarios.h"

static void assert_always_right(enum scenario scenario)
{
    struct exploration found = explore_scenario(scenario, NO_SABOTAGE);
    cr_assert_null(found.failure, "%s", found.failure);
    cr_assert_gt(found.rests, 0);
    cr_log_info("%zu states, %zu of them at rest", found.states, found.rests);
}

Test(every_interleaving, of_a_cb_handshake_ends_with_no_hang) { assert_always_right(CB_HANDSHAKE); }
Test(every_interleaving, of_a_semaphore_round_trip_ends_with_no_hang) { assert_always_right(SEMAPHORE_ROUND_TRIP); }
Test(every_interleaving, of_a_round_trip_between_cores_on_one_thread_ends_with_no_hang)
{
    assert_always_right(ONE_THREAD_ROUND_TRIP);
}
Test(every_interleaving, of_a_starved_consumer_ends_in_a_proof) { assert_always_right(CB_STARVED); }
Test(every_interleaving, of_a_stop_and_a_park_ends_the_thread) { assert_always_right(STOP_WHILE_PARKING); }

static void assert_found(enum sabotage sabotage, const char *failure)
{
    struct exploration found = explore_scenario(CB_HANDSHAKE, sabotage);
    cr_assert_not_null(found.failure);
    cr_assert_str_eq(found.failure, failure);
}

Test(the_search, finds_the_false_hang_of_one_scan)
{
    assert_found(PROOF_SCANS_ONCE, "a hang was proved in a program that has none");
}
Test(the_search, finds_a_lost_wake_up) { assert_found(WAKE_BEFORE_CHANGE, "a wake-up was lost"); }
