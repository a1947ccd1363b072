/**
 * Dumps, Flight Recorder and JMX. They look at tasks and listen to them, and no other internal package depends on them.
 */
@NullMarked
package dev.weft.internal.monitor;

import org.jspecify.annotations.NullMarked;
