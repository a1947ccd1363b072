/** Weaves {@code @Deep} methods, whose recursion moves to the heap. */
@NullMarked
package dev.weft.compiler.weave.deep;

import org.jspecify.annotations.NullMarked;
