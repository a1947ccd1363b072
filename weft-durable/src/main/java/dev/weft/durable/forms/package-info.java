/** How the objects of a type are taken apart and put together, and the forms of the types that need no catalog. */
@NullMarked
package dev.weft.durable.forms;

import org.jspecify.annotations.NullMarked;
