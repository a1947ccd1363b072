/**
 * How elements pass through the operators that run in one task.
 *
 * <p>A run of a source builds a chain of {@code Sink}s, from the consumer back to the source. Pushing an element down
 * that chain is plain code, which carries the strand but has no frames. A sink that has to wait, or whose function has
 * suspended, returns a {@code Rest}, which the code that pushed then runs in a suspending method. A chain that is used
 * often is rebuilt from classes of its own, which the JIT compiles as one loop; see {@code Site}.
 */
@NullMarked
package dev.weft.internal.stream.chain;

import org.jspecify.annotations.NullMarked;
