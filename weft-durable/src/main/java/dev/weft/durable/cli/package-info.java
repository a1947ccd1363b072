/** The command line for stored runs. */
@NullMarked
package dev.weft.durable.cli;

import org.jspecify.annotations.NullMarked;
