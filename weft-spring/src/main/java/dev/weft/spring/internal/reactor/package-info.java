/** Carries values, cancellation and context between Reactor and tasks. */
@NullMarked
package dev.weft.spring.internal.reactor;

import org.jspecify.annotations.NullMarked;
