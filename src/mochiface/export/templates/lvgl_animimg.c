  lv_animimg_set_src(widget, (const void **)animation->frames, animation->frame_count);
  lv_animimg_set_duration(widget, animation->duration_ms);
  lv_animimg_set_repeat_count(widget, LV_ANIM_REPEAT_INFINITE);
  lv_animimg_start(widget);
