/** The engine's tables, in SQL that both databases accept. A run's state is opaque bytes here. */
@NullMarked
package dev.weft.durable.store;

import org.jspecify.annotations.NullMarked;
