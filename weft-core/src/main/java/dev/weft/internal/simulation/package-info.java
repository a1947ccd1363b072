/** The few operations on jobs and tasks that weft-test needs. Nothing in this module uses them. */
@NullMarked
package dev.weft.internal.simulation;

import org.jspecify.annotations.NullMarked;
