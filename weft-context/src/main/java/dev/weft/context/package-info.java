/** The provider of {@code ThreadContext} for SLF4J, OpenTelemetry and Micrometer. Start at {@code LibraryContexts}. */
@NullMarked
package dev.weft.context;

import org.jspecify.annotations.NullMarked;
