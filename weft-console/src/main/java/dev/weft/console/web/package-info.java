/** The console's HTTP side: who may ask, and what each path does. */
@NullMarked
package dev.weft.console.web;

import org.jspecify.annotations.NullMarked;
