/** Finds and identifies the methods of loaded classes. */
@NullMarked
package dev.weft.internal.reflect;

import org.jspecify.annotations.NullMarked;
