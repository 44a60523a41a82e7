/* A plan being carried out. The caller turns the crank, and so can look at signals and show
 * progress between steps:
 *
 *     while ((progress = run_step(run)) == PROGRESSED || progress == MUST_WAIT)
 *         if (progress == MUST_WAIT)
 *             run_wait(run, ...);
 *     run_finish(run);
 */
#ifndef TJOIN_RUN_RUN_H
#define TJOIN_RUN_RUN_H

#include "output/report.h"
#include "run/plan.h"

struct run;

/* Opens the inputs. This and every later failure goes to `error`. */
struct run *run_new(const struct plan *plan, struct error *error);

/* Discards the outputs unless the run has finished well. */
void run_free(struct run *run);

/* Whether rows are written as they are decided, in place. */
bool run_is_live(const struct run *run);

enum progress run_step(struct run *run);

/* Sleeps until there may be input, `wake` is readable, or `patience` has passed. */
void run_wait(struct run *run, int wake, int64_t patience);

/* Reads no more. What has been read is still joined, by steps that end in MUST_WAIT. */
void run_stop_reading(struct run *run);

/* Whether nothing can be decided until a pipe ends, for want of --max-delay. */
bool run_awaits_end(const struct run *run);

/* Commits the outputs, or after an error flushes those written in place. Called before FINISHED, it
 * leaves what is undecided pending. */
bool run_finish(struct run *run);

void run_report(const struct run *run, struct report *report);

/* The caller may empty the list. */
struct names *run_warnings(struct run *run);

#endif
