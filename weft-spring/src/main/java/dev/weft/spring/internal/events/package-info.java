/** Suspending {@code @Scheduled} and {@code @EventListener} methods. */
@NullMarked
package dev.weft.spring.internal.events;

import org.jspecify.annotations.NullMarked;
