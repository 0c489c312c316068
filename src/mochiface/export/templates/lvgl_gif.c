  lv_gif_set_src(widget, animation->frames[0]);
