/* A join as a script for Apache Flink's SQL client. */
#ifndef TJOIN_FLINK_FLINK_H
#define TJOIN_FLINK_FLINK_H

#include "run/plan.h"

/* Reads the start of each input, and adds the script to `out`. The plan has an output and one
 * interval, window, temporal or regular stage, and the caller has refused the options that have no
 * translation whatever their value. Fails, naming the cause, if Flink would give other rows. */
bool flink_add_script(struct buffer *out, const struct plan *plan, struct error *error);

#endif
