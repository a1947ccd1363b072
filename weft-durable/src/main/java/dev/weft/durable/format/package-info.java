/** The bytes of a snapshot, and the plain data that they stand for. Nothing here knows any class of the user's. */
@NullMarked
package dev.weft.durable.format;

import org.jspecify.annotations.NullMarked;
