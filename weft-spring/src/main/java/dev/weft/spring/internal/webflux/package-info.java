/** Suspending handler methods on WebFlux. Start at {@code SuspendingHandlerAdapter}. */
@NullMarked
package dev.weft.spring.internal.webflux;

import org.jspecify.annotations.NullMarked;
