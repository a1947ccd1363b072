/** Checks attributed source trees against the rules of who may call what. It touches no bytecode. */
@NullMarked
package dev.weft.compiler.source;

import org.jspecify.annotations.NullMarked;
