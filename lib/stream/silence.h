/* What the wall clock does to a pipe that has nothing to say: --idle-timeout, --time now, and
 * inputs with no time that are taken as they arrive.
 *
 * An excused feed has its watermark raised for it, just past the slowest feed that is not idle, or
 * by the time that has passed if all are. So bounds only ever rise, and whatever arrives behind the
 * join's clock is late by the ordinary rule. */
#ifndef TJOIN_STREAM_SILENCE_H
#define TJOIN_STREAM_SILENCE_H

#include "stream/intake.h"

/* Call whenever a pipe has been asked for data. */
void silence_note(struct file_feed *feed, bool has_data);

/* For the slowest feed, when it has no data. Returns whether its bound has risen. */
bool silence_excuse(struct file_feed *feed);

/* Whether the run should start without knowing its columns. */
bool silence_excuses_start(struct file_feed *feed);

#endif
