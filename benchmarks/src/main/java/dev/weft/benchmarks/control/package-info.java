/** Fibers, copies, control operators, deep recursion and preemption. */
@NullMarked
package dev.weft.benchmarks.control;

import org.jspecify.annotations.NullMarked;
