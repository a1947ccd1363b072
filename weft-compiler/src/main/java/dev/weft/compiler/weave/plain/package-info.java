/** Marks the lambdas that could suspend by their type but never do, so that Weft can call them as plain code. */
@NullMarked
package dev.weft.compiler.weave.plain;

import org.jspecify.annotations.NullMarked;
