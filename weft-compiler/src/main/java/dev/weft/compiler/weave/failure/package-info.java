/** Adds the exception handlers that keep a failure visible: to the {@code catch} written for it, and past a cancellation. */
@NullMarked
package dev.weft.compiler.weave.failure;

import org.jspecify.annotations.NullMarked;
