/** Runs and signals in SQL. A run's state is opaque bytes here. */
@NullMarked
package dev.weft.durable.store;

import org.jspecify.annotations.NullMarked;
