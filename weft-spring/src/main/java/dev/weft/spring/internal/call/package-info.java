/** Finds and calls the suspending methods of beans, in tasks that end with the application. */
@NullMarked
package dev.weft.spring.internal.call;

import org.jspecify.annotations.NullMarked;
