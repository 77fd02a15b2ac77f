/** Runs sources unattended, and shows how they stand: schedules, the status page, metrics and the webhook. */
@NullMarked
package dev.rowhaul.serve;

import org.jspecify.annotations.NullMarked;
