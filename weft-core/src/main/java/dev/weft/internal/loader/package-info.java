/** Lets an application that bundles Weft be unloaded. */
@NullMarked
package dev.weft.internal.loader;

import org.jspecify.annotations.NullMarked;
