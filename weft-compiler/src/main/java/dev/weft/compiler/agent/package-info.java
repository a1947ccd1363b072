/** Weaves classes as they load, for compilers that cannot run the plug-in. */
@NullMarked
package dev.weft.compiler.agent;

import org.jspecify.annotations.NullMarked;
