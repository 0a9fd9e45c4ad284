-- Builds of format 1 do not hold their rules. These are the names of the rules that came with that format.
-- version: 1
-- from: libraries 1

SELECT library FROM stored.libraries
UNION
SELECT
    unnest([
        'AddThis', 'AddToAny', 'Adobe Analytics', 'Adobe Experience Platform Tags', 'Adobe Fonts', 'AdOcean',
        'AdRiver', 'Alpine.js', 'Amazon Ads', 'AMP', 'Amplitude', 'Angular', 'AngularJS', 'AOS', 'ASP.NET AJAX',
        'Astro', 'AudienceScience', 'Axios', 'Backbone', 'Baidu Ads', 'Baidu Tongji', 'BlockUI', 'Blogger',
        'Bootstrap', 'Borlabs Cookie', 'Brightcove', 'bxSlider', 'Chart.js', 'Chartbeat', 'Chosen', 'CKEditor',
        'CleverPush', 'Clicky', 'clipboard.js', 'Cloudflare Email Obfuscation', 'Cloudflare Rocket Loader',
        'Cloudflare Turnstile', 'Cloudflare Web Analytics', 'CNZZ', 'Colorbox', 'Complianz', 'Comscore',
        'consentmanager', 'Contact Form 7', 'Cookie Consent', 'Cookiebot', 'CookieYes', 'core-js', 'Crazy Egg',
        'Criteo', 'Cufon', 'D3', 'Datadog', 'DataTables', 'Day.js', 'Didomi', 'Disqus', 'Dojo', 'Drupal', 'ECharts',
        'Elementor', 'Ember', 'Ensighten', 'etracker', 'Ext JS', 'Facebook SDK', 'Fancybox', 'Fathom', 'Firebase',
        'FitVids', 'flatpickr', 'FlexSlider', 'Flickity', 'Flowplayer', 'Font Awesome', 'Foundation', 'Gemius',
        'Google Ad Manager', 'Google Ads', 'Google AdSense', 'Google Analytics', 'Google APIs', 'Google Loader',
        'Google Maps', 'Google Programmable Search', 'Google Tag Manager', 'Google Translate', 'Google+ widgets',
        'Gravatar', 'GSAP', 'Hammer.js', 'Handlebars', 'hCaptcha', 'Highcharts', 'highlight.js', 'Highslide', 'Hotjar',
        'hoverIntent', 'HTML5 Shiv', 'htmx', 'HubSpot', 'imagesLoaded', 'Infolinks', 'INFOnline', 'Instagram embeds',
        'Intercom', 'Isotope', 'iubenda', 'JavaScript Cookie', 'jCarousel', 'Jetpack', 'Joomla', 'jPlayer', 'jQuery',
        'jQuery Cookie', 'jQuery Cycle', 'jQuery Easing', 'jQuery Form', 'jQuery Migrate', 'jQuery Mobile',
        'jQuery Mousewheel', 'jQuery scrollTo', 'jQuery Tools', 'jQuery UI', 'jQuery UI Touch Punch',
        'jQuery Validation', 'JSON2', 'JW Player', 'Klaviyo', 'Knockout', 'lazysizes', 'Leaflet', 'Lightbox',
        'LinkedIn Insight Tag', 'LinkedIn widgets', 'LiveInternet', 'Livewire', 'Lodash', 'Lottie', 'Magnific Popup',
        'Magnite', 'Mailchimp', 'Mapbox GL', 'Marketo', 'Masonry', 'MathJax', 'Matomo', 'MediaElement.js',
        'Meta Pixel', 'MGID', 'Microsoft Advertising', 'Microsoft Clarity', 'Mixpanel', 'Modernizr', 'Moment.js',
        'MooTools', 'Mustache', 'New Relic', 'Next.js', 'Nielsen', 'Nivo Slider', 'Nuxt', 'OneSignal', 'OneTrust',
        'Optimizely', 'Outbrain', 'Owl Carousel', 'Parse.ly', 'PayPal', 'PhotoSwipe', 'Piano', 'Picturefill',
        'Pinterest Tag', 'Pinterest widgets', 'Plausible', 'Plyr', 'polyfill.io', 'Popper', 'Preact', 'Prebid',
        'prettyPhoto', 'Prototype', 'Quantcast Measure', 'Rambler Top100', 'React', 'reCAPTCHA', 'Reddit Pixel',
        'regenerator-runtime', 'RequireJS', 'Respond.js', 'script.aculo.us', 'Segment', 'Select2', 'Sentry',
        'ShareThis', 'Shariff', 'Shopify', 'Skimlinks', 'Slick', 'Slider Revolution', 'Snap Pixel', 'Socket.IO',
        'Sourcepoint', 'SpeedCurve', 'Squarespace', 'StatCounter', 'Stripe', 'Superfish', 'Svelte', 'SweetAlert',
        'SWFObject', 'Swiper', 'Taboola', 'Tailwind CSS', 'tawk.to', 'Teads', 'Tealium', 'ThickBox', 'three.js',
        'TikTok embeds', 'TikTok Pixel', 'TinyMCE', 'TrustArc', 'Trustpilot', 'Turbo', 'Twitter pixel',
        'Twitter widgets', 'UIkit', 'Underscore', 'Usercentrics', 'vBulletin', 'Video.js', 'Vimeo player',
        'VK widgets', 'Vue', 'VWO', 'Waypoints', 'Web Font Loader', 'Webflow', 'Webtrends', 'Wix', 'WooCommerce',
        'WordPress', 'WOW.js', 'WPBakery', 'Xandr', 'Yandex Ads', 'Yandex Metrica', 'Yandex Share', 'YouTube player',
        'YUI', 'Zendesk', 'Zepto'
    ])
