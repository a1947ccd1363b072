/** What the exception handlers that the compiler adds link against. It is not API: do not call it from source. */
@NullMarked
package dev.weft.runtime.failure;

import org.jspecify.annotations.NullMarked;
