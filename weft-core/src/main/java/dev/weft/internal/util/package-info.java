/** Small tools that know nothing of coroutines' scheduling: a lock, variable handles, and checks of arguments. */
@NullMarked
package dev.weft.internal.util;

import org.jspecify.annotations.NullMarked;
