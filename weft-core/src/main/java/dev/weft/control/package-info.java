/** Control operators: delimited continuations, call/cc, and recursion that is not limited by the thread's stack. */
@NullMarked
package dev.weft.control;

import org.jspecify.annotations.NullMarked;
