/** What a program has said about changes to its classes and methods, and the frames that migrations edit. */
@NullMarked
package dev.weft.durable.migration;

import org.jspecify.annotations.NullMarked;
