/**
 * Executes durable runs. A {@link dev.weft.durable.engine.Worker} claims runs from the store, and drives each with an
 * {@code Execution}, which serves the run's requests and writes its checkpoints through a {@code Journal}. The public
 * classes call into this package, which knows only their records, their exceptions and the listener.
 */
@NullMarked
package dev.weft.durable.engine;

import org.jspecify.annotations.NullMarked;
