/** Suspending handler methods on Spring MVC. Start at {@code AsyncInvocation}. */
@NullMarked
package dev.weft.spring.internal.mvc;

import org.jspecify.annotations.NullMarked;
