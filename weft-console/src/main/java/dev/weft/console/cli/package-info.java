/** The {@code weft runs} command with its {@code console} subcommand, as the runnable jar has it. */
@NullMarked
package dev.weft.console.cli;

import org.jspecify.annotations.NullMarked;
