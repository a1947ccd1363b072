/** Joins the source checks and the weaver to javac, through its public API alone. */
@NullMarked
package dev.weft.compiler.javac;

import org.jspecify.annotations.NullMarked;
