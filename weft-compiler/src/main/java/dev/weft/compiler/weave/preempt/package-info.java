/** Makes the loops of {@code @Preemptible} methods give other tasks a turn. */
@NullMarked
package dev.weft.compiler.weave.preempt;

import org.jspecify.annotations.NullMarked;
