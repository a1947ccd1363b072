/** Turns a graph of objects into the flat table of a snapshot, and back. */
@NullMarked
package dev.weft.durable.values;

import org.jspecify.annotations.NullMarked;
