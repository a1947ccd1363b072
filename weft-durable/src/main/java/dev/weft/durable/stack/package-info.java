/** Turns suspended frames into named locals, and matches those against the code that is running now. */
@NullMarked
package dev.weft.durable.stack;

import org.jspecify.annotations.NullMarked;
