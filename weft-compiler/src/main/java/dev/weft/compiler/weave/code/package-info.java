/** Helpers that read and build bytecode, and the names by which woven code refers to the runtime. */
@NullMarked
package dev.weft.compiler.weave.code;

import org.jspecify.annotations.NullMarked;
