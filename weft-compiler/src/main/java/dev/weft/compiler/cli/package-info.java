/** The {@code weft} command. */
@NullMarked
package dev.weft.compiler.cli;

import org.jspecify.annotations.NullMarked;
