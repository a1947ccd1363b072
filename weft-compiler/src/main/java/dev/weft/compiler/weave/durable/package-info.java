/** Prepares {@code @Durable} methods, and describes their frames so that they can be stored. */
@NullMarked
package dev.weft.compiler.weave.durable;

import org.jspecify.annotations.NullMarked;
