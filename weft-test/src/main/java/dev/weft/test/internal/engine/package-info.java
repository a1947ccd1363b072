/** Runs one seed. {@code SimulatedEnvironment} collects work and timers, and {@code SimulationLoop} runs them. */
@NullMarked
package dev.weft.test.internal.engine;

import org.jspecify.annotations.NullMarked;
