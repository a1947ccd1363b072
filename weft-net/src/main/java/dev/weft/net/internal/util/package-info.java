/** Argument checks, the translation of failures, and blocking calls. It uses no other package of this module. */
@NullMarked
package dev.weft.net.internal.util;

import org.jspecify.annotations.NullMarked;
