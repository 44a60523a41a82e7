/* What an input must do when its run is one of a series, with --state: refuse a file that an
 * earlier run took, take up one where an earlier run stopped, and note what this one has taken. */
#ifndef TJOIN_STREAM_SERIES_H
#define TJOIN_STREAM_SERIES_H

#include "stream/intake.h"

/* Before any reading. `watermark` is the one that was saved. */
bool series_resume(struct intake *intake, int64_t watermark, struct error *error);

/* A pipe can be recognised only at its end. */
bool series_check_pipe(const struct file_feed *feed, struct error *error);

/* After all reading: the watermark to save, and the files that this run has taken. */
int64_t series_watermark(const struct intake *intake);
void series_conclude(struct intake *intake, struct fingerprints *taken);

#endif
